#ifndef REFL_TEXT_H
#define REFL_TEXT_H
#endif
