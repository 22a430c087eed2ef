export { ApprovalsPage as default } from '@/components/policy/approvals/approvals-page';
