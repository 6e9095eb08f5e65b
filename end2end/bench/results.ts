// What a benchmark yields, as --json saves it.
import type { Contender, Part } from './plan.ts';

export interface Outcome {
  figures: Record<string, number>;
  /** Wrong answers, or the reason why there are no figures. */
  problems: string[];
}

export interface Sample extends Outcome {
  contender: Contender;
  size: number;
  run: number;
  part: Part;
}

export interface Results {
  /** The machine, the stories and the queries, in words. */
  setting: string;
  samples: Sample[];
}
