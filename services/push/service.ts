import type { RoleContext } from '../../runtime/role.ts';

export async function setUpPush({ connect }: RoleContext): Promise<void> {
  await connect('store');
}
