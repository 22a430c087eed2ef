export { GuardrailsPage as default } from '@/components/policy/guardrails-page';
