#ifndef REFL_MODULE_H
#define REFL_MODULE_H
#endif
