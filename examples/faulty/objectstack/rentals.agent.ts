import { defineAgent } from '@objectstack/spec';

export const RentalsAgent = defineAgent({
  name: 'rentals-desk',
  label: 'Rentals Desk',
  role: 'Rental clerk',
  systemPrompt: 'Quote day rates and reserve bikes.',
  model: { provider: 'antropic', model: 'claude-sonnet-4-6' },
  skills: ['fleet_lookup'],
  knowledge: { topics: ['price_list'] },
  guardrails: { blockedTopics: ['discounts'] },
});
