#ifndef REFL_CALL_H
#define REFL_CALL_H
#endif
