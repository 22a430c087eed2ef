export { AgentsScreen as default } from '@/components/agents/agents-screen';
