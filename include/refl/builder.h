#ifndef REFL_BUILDER_H
#define REFL_BUILDER_H
#endif
