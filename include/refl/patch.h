#ifndef REFL_PATCH_H
#define REFL_PATCH_H
#endif
