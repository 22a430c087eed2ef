import { type ReactNode, Suspense } from 'react';
import { RuleHealthScreen } from '@/components/rule-health/rule-health-screen';

export default function RuleHealthPage(): ReactNode {
  return (
    <Suspense>
      <RuleHealthScreen />
    </Suspense>
  );
}
