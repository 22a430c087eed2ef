export { PeopleScreen as default } from '@/components/people/people-screen';
