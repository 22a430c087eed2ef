// Writes the pages that are generated from the packs. A test fails when they are out of date.
import { writeFileSync } from 'node:fs';
import { generatedPages } from './rule-pages';

for (const [file, text] of Object.entries(generatedPages())) writeFileSync(file, text);
