'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { toast } from '@/components/ui/toast';
import { useHomeShell } from './hooks';

export function HomeSection(): ReactNode {
  const shell = useHomeShell();
  return (
    <Section title="Home folder" description="Each of your sessions starts with its own copy of it.">
      <List>
        <Row className="flex-wrap *:first:basis-48">
          <RowText title="Tools and dotfiles">Install or edit them here to have them in every new session.</RowText>
          <Button
            size="sm"
            loading={shell.isPending || shell.isSuccess}
            onClick={() => shell.mutate(undefined, { onError: (error) => toast.error(error.message) })}
          >
            Open a shell
          </Button>
        </Row>
      </List>
    </Section>
  );
}
