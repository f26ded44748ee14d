#ifndef REFL_RESOURCE_H
#define REFL_RESOURCE_H
#endif
