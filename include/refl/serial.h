#ifndef REFL_SERIAL_H
#define REFL_SERIAL_H
#endif
