import { escape, figure } from './format.ts';

export interface Line {
  label: string;
  /** The same for a label in every plot. */
  colour: number;
  points: { x: number; y: number; isDoubtful: boolean }[];
}

export interface Plot {
  title: string;
  /** What is plotted, for a plot that stands alone. */
  subject: string;
  xLabel: string;
  lines: Line[];
  isLogarithmic?: boolean;
}

interface Scale {
  ticks: number[];
  /** From 0 to 1. */
  place(value: number): number;
}

const WIDTH = 380;
const [LEFT, RIGHT, TOP, BOTTOM] = [52, 358, 52, 202];
const LEGEND_TOP = 254;
const LEGEND_ROW = 17;
/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00'];
const DASHES = ['none', '6 3', '2 3'];
const STYLE = `.plot{--paper:#fff;--ink:#1c2024;--soft:#60646c;--rule:#e0e1e6;font:11px system-ui,sans-serif}
@media(prefers-color-scheme:dark){.plot{--paper:#1b1d21;--ink:#edeef0;--soft:#b0b4ba;--rule:#363a3f}}
.plot text{fill:var(--soft)}.plot .title{fill:var(--ink);font-size:14px;font-weight:600}
.plot .paper{fill:var(--paper)}.plot .rule{stroke:var(--rule)}`;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

function linearScale(values: number[]): Scale {
  const max = Math.max(...values, 0) || 1;
  const power = 10 ** Math.floor(Math.log10(max / 5));
  const step = ([1, 2, 5].find((factor) => factor * power * 5 >= max) ?? 10) * power;
  const steps = Math.ceil(max / step);
  return { ticks: Array.from({ length: steps + 1 }, (_, i) => i * step), place: (value) => value / (steps * step) };
}

function decadeScale(values: number[]): Scale {
  const decade = (value: number): number => Math.log10(Math.max(value, 0.001));
  const low = Math.floor(Math.min(...values.map(decade)));
  const span = Math.max(1, Math.ceil(Math.max(...values.map(decade))) - low);
  return {
    ticks: Array.from({ length: span + 1 }, (_, index) => 10 ** (low + index)),
    place: (value) => (decade(value) - low) / span,
  };
}

/** Marks the measured steps themselves, as far as there is room. */
function concurrencyScale(values: number[]): Scale {
  const steps = [...new Set(values)].sort((a, b) => a - b);
  const [min, max] = [Math.min(...steps), Math.max(...steps)];
  const warp = max / min >= 20 ? Math.log : Number;
  const place = (value: number): number => (min === max ? 0.5 : (warp(value) - warp(min)) / (warp(max) - warp(min)));
  const ticks: number[] = [];
  for (const step of steps) if (ticks.every((tick) => place(step) - place(tick) > 0.09)) ticks.push(step);
  return { ticks, place };
}

/** An SVG that needs nothing else, and follows the reader's light or dark theme. */
export function drawPlot({ title, subject, xLabel, lines, isLogarithmic }: Plot): string {
  const all = lines.flatMap((line) => line.points);
  const across = concurrencyScale(all.map((point) => point.x));
  const up = (isLogarithmic ? decadeScale : linearScale)(all.map((point) => point.y));
  const x = (value: number): string => (LEFT + across.place(value) * (RIGHT - LEFT)).toFixed(1);
  const y = (value: number): string => (BOTTOM - up.place(value) * (BOTTOM - TOP)).toFixed(1);
  const height = LEGEND_TOP + lines.length * LEGEND_ROW;

  const drawLine = ({ label, colour, points }: Line, row: number): string => {
    const paint = COLOURS[colour % COLOURS.length];
    const dashes = DASHES[Math.floor(colour / COLOURS.length) % DASHES.length];
    const legendY = LEGEND_TOP + row * LEGEND_ROW;
    const path = points.map((point) => `${x(point.x)} ${y(point.y)}`).join('L');
    const dots = points.map(
      (point) =>
        `<circle cx="${x(point.x)}" cy="${y(point.y)}" r="3"${point.isDoubtful ? ' class="paper"' : ''}>` +
        `<title>${escape(label)}: ${figure(point.y)} at ${figure(point.x)}</title></circle>`,
    );
    return `<g stroke="${paint}" fill="${paint}" stroke-width="2">
<path d="M16 ${legendY - 4}h22M${path}" fill="none" stroke-dasharray="${dashes}"/>${dots.join('')}</g>
<text x="44" y="${legendY}">${escape(label)}</text>`;
  };
  const rules = up.ticks.map(
    (tick) =>
      `<path class="rule" d="M${LEFT} ${y(tick)}H${RIGHT}"/>` +
      `<text x="${LEFT - 8}" y="${y(tick)}" dy="4" text-anchor="end">${COMPACT.format(tick)}</text>`,
  );
  const marks = across.ticks.map(
    (tick) => `<text x="${x(tick)}" y="${BOTTOM + 17}" text-anchor="middle">${COMPACT.format(tick)}</text>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" class="plot" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">
<title>${escape(`${title}: ${subject}`)}</title><style>${STYLE}</style>
<rect class="paper" width="100%" height="100%" rx="8"/>
<text class="title" x="16" y="22">${escape(title)}</text><text x="16" y="37">${escape(subject)}</text>
${rules.join('')}${marks.join('')}
<text x="${(LEFT + RIGHT) / 2}" y="${BOTTOM + 33}" text-anchor="middle">${escape(xLabel)}</text>
${lines.map(drawLine).join('\n')}
</svg>
`;
}
