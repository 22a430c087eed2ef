export { ApprovalsScreen as default } from '@/components/policy/approvals/approvals-screen';
