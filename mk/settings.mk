# The user's variables, with their defaults. Scripts and sub-makes get them from the environment.
BUILD  ?= build
CFLAGS ?= -O2
PREFIX ?= /usr/local
include mk/text.mk
$(foreach name,$(TOOLCHAIN),$(eval override export $(name) := $$($(name))))
export PREFIX
is_on = $(filter-out 0,$(value $1))
# One layout of the code for each round of a run, or for each two of the longest.
export LAYOUTS := $(if $(call is_on,QUICK),6,16)
# A quick run of the first table compiles little else.
export COROBENCH_FIRST_TABLE_ONLY := $(and $(call is_on,QUICK),$(filter bench,$(MAKECMDGOALS)),$\
    $(if $(filter-out deps clean bench,$(MAKECMDGOALS))$(value WORKLOADS)$(value WORKERS)$\
    $(value INPUT),,yes))

# Only a backend.mk, which may have variables of its own, is read with the command line's.
export COROBENCH_OVERRIDES := $(MAKEOVERRIDES)
MAKEOVERRIDES :=
MAKEFLAGS += --no-builtin-rules --no-print-directory

PLATFORM := $(shell uname -s; uname -m)
ifeq ($(filter Linux-x86_64 Linux-aarch64,$(subst $() ,-,$(PLATFORM))),)
$(error corobench runs on Linux on x86-64 or arm64, and this is $(subst $() , on ,$(PLATFORM)))
endif
export COROBENCH_MACHINE := $(lastword $(PLATFORM))

# A rule cannot name a file with one of these. If they are in a folder above both that one and this
# tree, as in "My Projects", the relative path has none.
SPECIAL := $$ $(hash) % : ; = * ? [ ] ( ) { } ' " ` \ | & < >
is_plain = $(if $(strip $(word 2,x$1x) $(filter -%,$1) \
    $(foreach character,$(SPECIAL),$(findstring $(character),$1))),,$1)
plain_path = $(or $(call is_plain,$(patsubst ./%,%,$(patsubst ~/%,$(HOME)/%,$($1:%/=%)))),\
    $(call is_plain,$(shell realpath -m --relative-to=. -- $(call quote,$($1)))),\
    $(error make cannot use $1=$($1): its path from here has a space or one of $(SPECIAL)))
override BUILD := $(if $(BUILD),$(call plain_path,BUILD),$(error BUILD is empty))
override EXTRA := $(if $(EXTRA),$(call plain_path,EXTRA))
