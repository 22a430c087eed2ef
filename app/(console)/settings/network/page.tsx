export { NetworkScreen as default } from '@/components/policy/network/network-screen';
