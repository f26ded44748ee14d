#ifndef REFL_OBJECT_H
#define REFL_OBJECT_H
#endif
