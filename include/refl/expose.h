#ifndef REFL_EXPOSE_H
#define REFL_EXPOSE_H
#endif
