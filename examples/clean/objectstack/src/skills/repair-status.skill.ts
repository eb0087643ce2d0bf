import type { Skill } from '@objectstack/spec/ai';

export const RepairStatus = {
  name: 'repair_status',
  label: 'Repair Status',
  description: 'Finds a job card ' + 'by customer or frame number.',
  instructions: 'Search with `query_records`, then read the card with `get_record`.',
  tools: ['query_records', 'get_record'],
  triggerConditions: [{ field: 'objectName', operator: 'in', value: ['job_card', 'customer'] }],
} satisfies Skill;
