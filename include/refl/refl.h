/// Runtime reflection for C: the whole API except the Lua binding, which is <refl/lua.h>.
#ifndef REFL_H
#define REFL_H

#include <refl/access.h>
#include <refl/attributes.h>
#include <refl/builder.h>
#include <refl/call.h>
#include <refl/container.h>
#include <refl/declare.h>
#include <refl/error.h>
#include <refl/expose.h>
#include <refl/inspect.h>
#include <refl/lifetime.h>
#include <refl/memory.h>
#include <refl/module.h>
#include <refl/object.h>
#include <refl/patch.h>
#include <refl/resource.h>
#include <refl/schema.h>
#include <refl/sequence.h>
#include <refl/serial.h>
#include <refl/text.h>
#include <refl/type.h>
#include <refl/value.h>
#include <refl/visit.h>

#endif
