export { GuardrailsScreen as default } from '@/components/policy/guardrails/guardrails-screen';
