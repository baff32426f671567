import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ngeohash from 'ngeohash';

export const PLACE = { latitude: 51.5007, longitude: -0.1246, characters: 12 };

export interface Workload {
  name: string;
  file: string;
  /** The body that every server must answer with. */
  answer(): string;
  /** Without one, the answer is a static file. */
  php?: string;
}

/** The same steps as in node-server.process.ts. */
const GEOHASH_PHP = `function geohash(float $latitude, float $longitude, int $characters): string {
  $point = [$longitude, $latitude]; $low = [-180.0, -90.0]; $high = [180.0, 90.0];
  $hash = ''; $digit = 0;
  for ($bit = 0; $bit < $characters * 5; $bit++) {
    $axis = $bit & 1;
    $middle = ($low[$axis] + $high[$axis]) / 2;
    $digit *= 2;
    if ($point[$axis] > $middle) { $low[$axis] = $middle; $digit++; } else { $high[$axis] = $middle; }
    if ($bit % 5 === 4) { $hash .= '0123456789bcdefghjkmnpqrstuvwxyz'[$digit]; $digit = 0; }
  }
  return $hash;
}
$body = geohash(${PLACE.latitude}, ${PLACE.longitude}, ${PLACE.characters});`;

const FIBONACCI_PHP = `function fibonacci(int $n): int { return $n < 2 ? $n : fibonacci($n - 1) + fibonacci($n - 2); }
$body = (string) fibonacci(20);`;

export const WORKLOADS: Workload[] = [
  { name: 'hello world', file: 'hello.php', answer: () => 'hello world', php: "$body = 'hello world';" },
  {
    name: 'geohash',
    file: 'geohash.php',
    answer: () => ngeohash.encode(PLACE.latitude, PLACE.longitude, PLACE.characters),
    php: GEOHASH_PHP,
  },
  { name: '13.5 kB file', file: 'small.txt', answer: () => 'proximity\n'.repeat(1350) },
  { name: 'Fibonacci', file: 'fibonacci.php', answer: () => '6765', php: FIBONACCI_PHP },
  {
    name: '500,000-line file',
    file: 'large.txt',
    answer: () => Array.from({ length: 500_000 }, (_, index) => `${index + 1}\n`).join(''),
  },
];

export function writeSite(siteDir: string, { file, php, answer }: Workload): void {
  mkdirSync(siteDir);
  const script = `<?php\n${php}\nheader('Content-Length: ' . strlen($body));\necho $body;\n`;
  writeFileSync(path.join(siteDir, file), php ? script : answer());
}
