import { defineAgent } from '@objectstack/spec';

export default defineAgent({
  name: 'contacts',
  label: 'Contacts',
  role: 'Clerk',
  instructions: 'Keep the address book tidy.',
  model: { model: 'gpt-5.4' },
});
