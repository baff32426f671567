export const person = {
  'person.message': 'Message',
  'person.block': 'Block',
  'block.title': 'Block {name}?',
  'block.detail':
    'You won’t see each other nearby, and neither of you can message the other. They aren’t told. You can undo this under Me.',
  'block.done': 'Blocked {name}',
};
