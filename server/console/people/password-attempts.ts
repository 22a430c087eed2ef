import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../../errors';

const WINDOW_SECONDS = 15 * 60;

const allowance = (points: number): RateLimiterMemory => new RateLimiterMemory({ points, duration: WINDOW_SECONDS });
const perGuesser = allowance(10);
const perAccount = allowance(50);
const perAddress = allowance(100);

/**
 * A stranger is counted by their address. Someone who has proved who they are before
 * has an allowance of their own, which no stranger can use up.
 */
export type Guesser = { email: string; address: string } | { known: string };

/** Runs `guess` if the guesser has tries left. Only a wrong guess, which resolves to something falsy, costs one. */
export async function limitPasswordAttempts<Result>(guesser: Guesser, guess: () => Promise<Result>): Promise<Result> {
  const taken: [RateLimiterMemory, string][] = [];
  const giveBack = (): Promise<unknown> => Promise.all(taken.map(([limiter, key]) => limiter.reward(key)));
  // Taken before the guess is checked, so that guesses sent all at once are counted too.
  for (const [limiter, key] of allowancesOf(guesser)) {
    taken.push([limiter, key]);
    await limiter.consume(key).catch(async ({ msBeforeNext }: RateLimiterRes) => {
      await giveBack();
      const minutes = Math.ceil(msBeforeNext / 60_000);
      throw new Refusal(
        'rate_limited',
        `Too many wrong passwords. Try again in ${minutes} min, or ask an owner for a reset link.`,
      );
    });
  }
  const result = await guess();
  if (result) await giveBack();
  return result;
}

function allowancesOf(guesser: Guesser): [RateLimiterMemory, string][] {
  if ('known' in guesser) return [[perGuesser, guesser.known]];
  // Any program on this machine can send from any address in 127/8.
  const address = guesser.address.replace(/^(::ffff:)?127\..*|^::1$/, 'loopback');
  return [
    [perAddress, address],
    [perGuesser, `${address} ${guesser.email}`],
    [perAccount, guesser.email],
  ];
}
