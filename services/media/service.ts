import type { RoleContext } from '../../runtime/role.ts';

export async function setUpMedia({ connect }: RoleContext): Promise<void> {
  await connect('store');
}
