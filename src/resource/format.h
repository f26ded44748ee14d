/// The keys of a resource file.
///
///     {"type": ..., "properties": {...}, "metadata": {...}, "embedded": {"name": {...}, ...}}
///
/// An embedded object has the first three. A reference is "#" for the file's own object, "#name"
/// for an embedded one, or a path from the file's folder.
#ifndef REFL_RESOURCE_FORMAT_H
#define REFL_RESOURCE_FORMAT_H

#define REFL_KEY_TYPE "type"
#define REFL_KEY_PROPERTIES "properties"
#define REFL_KEY_METADATA "metadata"
#define REFL_KEY_EMBEDDED "embedded"
#define REFL_LOCAL_MARK '#'

#endif
