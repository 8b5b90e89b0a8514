/* What is kept of a Haskell source file. Its names are those of a table that all files share. */
#ifndef HEAPTOP_GHC_SOURCE_SYNTAX_H
#define HEAPTOP_GHC_SOURCE_SYNTAX_H
#include "base/names.h"

enum type_form {
    TYPE_UNREADABLE, /* such as one with an operator */
    TYPE_NAMED,
    TYPE_VARIABLE,
    TYPE_FUNCTION,
    TYPE_LIST,
    TYPE_TUPLE,
    TYPE_UNBOXED_TUPLE, /* or sum */
};

/* Only the outermost part of a type decides how it is stored. */
struct type_use {
    enum type_form form;
    name_id qualifier; /* or NO_NAME */
    name_id name;
    uint32_t components; /* of a tuple */
};

struct source_field {
    name_id name; /* or NO_NAME */
    uint32_t line;
    struct type_use type;
    bool has_bang;
    bool has_tilde;
    bool has_unpack;
    bool has_nounpack;
};

struct source_constructor {
    name_id name;
    uint32_t line;
    size_t first_field;
    size_t field_count;
    uint32_t dictionaries;
    uint32_t equalities; /* constraints that may need no pointer */
    bool may_be_existential;
    bool is_understood; /* otherwise only its name and line are known */
};

enum type_kind {
    KIND_OPAQUE, /* a family, or a declaration that was not understood */
    KIND_ALIAS,  /* a synonym or a newtype */
    KIND_PRODUCT,
    KIND_SUM,
};

struct source_type {
    name_id name;
    enum type_kind kind;
    struct type_use alias;
    size_t constructor; /* of a product */
};

/* The capitalised names of an import or export list: a sorted part of the module's `listed`. */
struct name_list {
    bool is_given;
    size_t first;
    size_t count;
};

struct source_import {
    name_id module;
    name_id qualifier;
    bool is_qualified;
    bool is_hiding;
    struct name_list list;
};

struct source_binding {
    name_id name;
    uint32_t first_line;
    uint32_t last_line;
};

struct source_module {
    const char *file;
    bool is_strict;
    bool is_unoptimised;
    bool unboxes_all;
    bool keeps_small_boxes;
    bool exports_modules;
    struct name_list exports;

    struct source_import *imports;
    size_t import_count;
    size_t import_capacity;
    name_id *listed;
    size_t listed_count;
    size_t listed_capacity;
    struct source_type *types; /* sorted by name */
    size_t type_count;
    size_t type_capacity;
    struct source_constructor *constructors; /* without those of newtypes, which have no objects */
    size_t constructor_count;
    size_t constructor_capacity;
    struct source_field *fields;
    size_t field_count;
    size_t field_capacity;
    struct source_binding *bindings; /* in the order of the file */
    size_t binding_count;
    size_t binding_capacity;
};

#endif
