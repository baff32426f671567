// Names that nobody could take for a real person's.
const COLOURS = ['Amber', 'Coral', 'Indigo', 'Jade', 'Lilac', 'Mint', 'Ochre', 'Russet', 'Silver', 'Teal', 'Violet'];
const ANIMALS = 'Badger Crane Dolphin Finch Gecko Heron Koala Lynx Marten Otter Puffin Robin Wombat'.split(' ');

/** The lists' lengths share no factor, so a name comes again only after every pair has been used. */
export function nameOf(number: number): string {
  return `${COLOURS[number % COLOURS.length]} ${ANIMALS[number % ANIMALS.length]}`;
}
