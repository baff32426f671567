// One caller or responder. It says when it is ready, and answers each `Load` with its meter's export.
import { StepMeter } from '../../meter.ts';
import { startCaller, startResponder, type EndOptions, type Load } from './ends.ts';

process.on('disconnect', () => process.exit());

const options = JSON.parse(process.argv[2]!) as EndOptions;
const run = await (options.side === 'caller' ? startCaller : startResponder)(options);

process.on('message', (load: Load) => {
  const meter = new StepMeter();
  void run(load, meter).then(() => process.send!(meter.export()));
});
process.send!('ready');
