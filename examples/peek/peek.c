// Prints a file's status and ELF header, by describing the system's own structs.
//
//     peek FILE               every member of both
//     peek FILE MEMBER...     only those, such as st_size, st_mtim.tv_sec, e_type or e_ident[4]
#define _XOPEN_SOURCE 700
#include <elf.h>
#include <errno.h>
#include <refl/refl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

REFL_DESCRIBE_STRUCT(struct timespec, REFL_PROPERTY(time_t, tv_sec); REFL_PROPERTY(long, tv_nsec););

REFL_DESCRIBE_STRUCT(struct stat,
    REFL_PROPERTY(dev_t, st_dev);
    REFL_PROPERTY(ino_t, st_ino);
    REFL_PROPERTY(mode_t, st_mode);
    REFL_PROPERTY(nlink_t, st_nlink);
    REFL_PROPERTY(uid_t, st_uid);
    REFL_PROPERTY(gid_t, st_gid);
    REFL_PROPERTY(dev_t, st_rdev);
    REFL_PROPERTY(off_t, st_size);
    REFL_PROPERTY(blksize_t, st_blksize);
    REFL_PROPERTY(blkcnt_t, st_blocks);
    REFL_PROPERTY(struct timespec, st_atim);
    REFL_PROPERTY(struct timespec, st_mtim);
    REFL_PROPERTY(struct timespec, st_ctim);
);

// <elf.h> has macros where other headers have enums. Any integer typedef can carry them.
typedef Elf64_Half ElfType;
REFL_DESCRIBE_ENUM(ElfType,
    REFL_CONSTANT(ET_NONE), REFL_CONSTANT(ET_REL), REFL_CONSTANT(ET_EXEC), REFL_CONSTANT(ET_DYN),
    REFL_CONSTANT(ET_CORE)
);

REFL_DESCRIBE_STRUCT(Elf64_Ehdr,
    REFL_PROPERTY(unsigned char[EI_NIDENT], e_ident);
    REFL_PROPERTY(ElfType, e_type);
    REFL_PROPERTY(Elf64_Half, e_machine);
    REFL_PROPERTY(Elf64_Word, e_version);
    REFL_PROPERTY(Elf64_Addr, e_entry);
    REFL_PROPERTY(Elf64_Off, e_phoff);
    REFL_PROPERTY(Elf64_Off, e_shoff);
    REFL_PROPERTY(Elf64_Word, e_flags);
    REFL_PROPERTY(Elf64_Half, e_ehsize);
    REFL_PROPERTY(Elf64_Half, e_phentsize);
    REFL_PROPERTY(Elf64_Half, e_phnum);
    REFL_PROPERTY(Elf64_Half, e_shentsize);
    REFL_PROPERTY(Elf64_Half, e_shnum);
    REFL_PROPERTY(Elf64_Half, e_shstrndx);
);

/// Gives NULL, or the reason why the file has no header that this program can show.
static const char *read_header(const char *path, const struct stat *status, Elf64_Ehdr *header)
{
    if (!S_ISREG(status->st_mode))
        return "not a regular file";
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    const bool whole = fread(header, sizeof *header, 1, file) == 1;
    fclose(file);
    if (!whole || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return "not an ELF file";
    const int order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ELFDATA2MSB : ELFDATA2LSB;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != order)
        return "not a 64-bit ELF file in this machine's byte order";
    return NULL;
}

static bool complain(const char *subject, const char *reason)
{
    fprintf(stderr, "peek: %s: %s\n", subject, reason);
    return false;
}

static bool print_member(refl_ref ref, const char *path)
{
    refl_buffer text = {0};
    const bool found = refl_get_text(ref, path, &text) == REFL_OK;
    if (found)
        printf("%s: %s\n", path, text.data);
    refl_buffer_free(&text);
    return found || complain(path, refl_last_error()->cause);
}

static bool print_whole(refl_ref ref)
{
    return refl_print(stdout, ref) == REFL_OK || complain("output", refl_last_error()->cause);
}

static bool peek(const char *path, char **members)
{
    struct stat status;
    Elf64_Ehdr header;
    if (stat(path, &status) != 0)
        return complain(path, strerror(errno));
    const char *no_header = read_header(path, &status, &header);
    const refl_ref of_file = refl_ref_of(struct stat, &status);
    const refl_ref of_elf = refl_ref_of(Elf64_Ehdr, &header);
    if (!*members) {
        if (no_header)
            complain(path, no_header);
        return print_whole(of_file) && (no_header || print_whole(of_elf));
    }
    bool succeeded = true;
    for (; *members; members++) {
        const bool in_header = strncmp(*members, "e_", 2) == 0;
        succeeded &= in_header && no_header ? complain(path, no_header)
                                            : print_member(in_header ? of_elf : of_file, *members);
    }
    return succeeded && (fflush(stdout) == 0 || complain("output", strerror(errno)));
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: peek FILE [MEMBER]...\n", stderr);
        return 2;
    }
    return peek(argv[1], argv + 2) ? EXIT_SUCCESS : EXIT_FAILURE;
}
