import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

const BASE =
  'inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium transition-colors disabled:opacity-50';

const VARIANTS = {
  primary: 'border-transparent bg-accent-solid text-on-solid shadow-xs not-disabled:hover:brightness-95',
  secondary: 'border-line-strong bg-surface text-fg shadow-xs not-disabled:hover:bg-subtle',
  ghost: 'border-transparent text-muted not-disabled:hover:bg-subtle not-disabled:hover:text-fg',
  danger: 'border-transparent bg-danger-solid text-on-solid shadow-xs not-disabled:hover:brightness-95',
};

const HEIGHTS = { sm: 'h-9 text-xs md:h-7', md: 'h-10 text-sm md:h-8' };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof HEIGHTS;
  icon?: LucideIcon;
}

type ButtonProps = ComponentProps<'button'> & Look & { loading?: boolean };

function look({ variant = 'secondary', size = 'md' }: Look, square = false): string {
  return clsx(BASE, VARIANTS[variant], HEIGHTS[size], square ? 'aspect-square' : size === 'sm' ? 'px-2.5' : 'px-3');
}

/** The second half of a double click would repeat the action, or hit the button that has taken this one's place. */
function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

export function Button({ variant, size, icon: Icon, loading, className, children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      onClickCapture={ignoreRepeatedClick}
      {...props}
      disabled={props.disabled || loading}
      className={clsx(look({ variant, size }), className)}
    >
      {loading ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look): ReactNode {
  return (
    <Link {...props} className={clsx(look({ variant, size }), className)}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function IconButton({
  variant = 'ghost',
  size,
  icon: Icon,
  label,
  className,
  ...props
}: ComponentProps<'button'> & Look & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button
      type="button"
      onClickCapture={ignoreRepeatedClick}
      aria-label={label}
      title={label}
      {...props}
      className={clsx(look({ variant, size }, true), className)}
    >
      <Icon />
    </button>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="animate-spin" />;
}
