// Prints one model's rates for a keeper, which so never holds the price list in its own memory.
import { listedRates } from './listed';

const { provider, model } = JSON.parse(process.argv[2] ?? '');
process.stdout.write(JSON.stringify(listedRates(provider, model, new Date()) ?? null));
