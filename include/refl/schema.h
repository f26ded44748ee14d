#ifndef REFL_SCHEMA_H
#define REFL_SCHEMA_H
#endif
