/// The one lock, which guards the registry and the building of descriptors. It is not recursive,
/// and no user code but the allocator runs under it.
#ifndef REFL_CORE_LOCK_H
#define REFL_CORE_LOCK_H

void refl_lock(void);
void refl_unlock(void);

#endif
