import { defineAgent } from '@objectstack/spec';

const MODEL = { provider: 'anthropic', model: 'claude-sonnet-4-6' } as const;

export const WorkshopAgent = defineAgent({
  name: 'workshop_desk',
  label: 'Workshop Desk',
  role: 'Front-desk mechanic',
  instructions: `
    Tell customers how far their repair has got.
    Never promise a date that is not on the job card.
  `.trim(),
  model: { ...MODEL, temperature: 0.2 },
  skills: ['repair_status'],
  planning: { maxIterations: 5 },
});
