import type { RoleContext } from '../../runtime/role.ts';

export async function setUpChat({ connect }: RoleContext): Promise<void> {
  await connect('store');
}
