# How everything is compiled and linked. The includer sets `out`, `work` and these:
#   parts      sets of objects. A part P has P.sources and P.flags
#   programs   files under $(out). A program X is linked from X.parts, then X.inputs (files), with
#              X.flags and X.libs. X.kind and X.fields are what the manifest says of it. If it is
#              X.optional, failing to build it is recorded and stops nothing. If it X.is_timed, it
#              is also linked in $(LAYOUTS) other layouts
# The target program/X builds X and brings its record up to date.
.SECONDEXPANSION:
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: FORCE

# A section for each function changes no instruction, and lets the linker move one function alone.
BASE_FLAGS := -D_GNU_SOURCE -pthread -Wall -Wextra -ffunction-sections
# For the self-check: bytes before each function that are never run. gcc 12 cannot link C++ so.
PADDING := $(foreach bytes,$(COROBENCH_PADDING),-fpatchable-function-entry=$(bytes),$(bytes))
flags = $(BASE_FLAGS) $(user_cflags) $(target_flags)
# The C compiler's driver compiles C++ too, so one CC and one set of flags serve both.
compile = $(cc) $(call language,$2) $(flags) $($1.flags) $(no_shadow_stack) \
    $(if $(call cxx_in,$2),,$(PADDING))
link = $(cc) $(flags) $(or $($1.ldflags),$(user_ldflags)) $($1.flags) -Wl,-z,noexecstack \
    $(linked) $($1.libs) \
    $(if $(call cxx_in,$(call sources_of,$1)),-lstdc++) $(user_ldlibs) $(no_shadow_stack)

# Link-time optimisation is too slow to repeat for each layout, so it is a step of its own.
optimises_first = $(and $($1.is_timed),$(filter -flto%,$(flags) $($1.flags)))
optimise = $(cc) $(flags) $(filter -fuse-ld=% -flto%,$(user_ldflags)) $($1.flags) -r -nostdlib \
    $(if $(is_clang),-Qunused-arguments,-flinker-output=nolto-rel) $(call objects_of,$1) \
    $($1.inputs) $(no_shadow_stack) -o $(linked) &&
linked = $(if $(optimises_first),$(work)/$1.o,$(call objects_of,$1) $($1.inputs))
link_in_layouts = $(if $(optimises_first),$(optimise)) \
    mk/build/layouts.sh $(out)/$1 $(LAYOUTS) $(work)/$1.layout- '$(linked)' $(link)
make_program = $(if $(filter %.a,$1),$(ar) rcs $(out)/$1 $(objects_of),$\
    $(if $($1.is_timed),$(link_in_layouts),$(link) -o $(out)/$1))

sources_of = $(foreach part,$($1.parts),$($(part).sources))
objects_of = $(foreach part,$($1.parts),$(call objects,$(part)))
objects = $(patsubst %,$(or $($1.work),$(work))/$1/%.o,$(subst ../,_up_/,$($1.sources)))
all_objects := $(foreach part,$(parts),$(call objects,$(part)))

# An object's path is its part, then its source.
part = $(firstword $(subst /, ,$*))
source = $(subst _up_/,../,$(patsubst $(part)/%,%,$*))
$(all_objects): $(work)/%.o: $$(source) $(work)/$$(part).compile
	@[ -d $(@D) ] || mkdir -p $(@D); \
	$(call compile,$(part),$<) -MMD -MP -MT '$$(work)/$*.o' -c $< -o $@
-include $(wildcard $(all_objects:.o=.d))

# The manifest goes before a program changes, so that an interrupted build leaves no false one.
replace = rm -f $(BUILD)/programs.manifest $(work)/$*.record && mk/folder.sh claim $@ && rm -f $@
$(programs:%=$(out)/%): $(out)/%: $$(call objects_of,$$*) $$($$*.inputs) $(work)/%.link \
        $$(if $$($$*.is_timed),mk/build/layouts.sh)
	@$(replace) && $(call make_program,$*)
	$(if $($*.announced),@echo "built $($*.announced)")

# A .compile or .link file holds a command. It is written only when that changes, and then what
# the command makes is made again.
text.compile = $(compiler) $(compile_inputs) $(call compile,$1)
text.link = $(link_inputs) $($1.checksum) $(subst $(BUILD)/,,$(make_program))
text = $(call text$(suffix $@),$(patsubst $(work)/%,%,$(basename $@)))
differs = $(subst x$(strip $2),,x$(strip $(file <$1)))
write = mkdir -p $(dir $1) && rm -f $1 && printf '%s\n' $(call quote,$2) >$1
commands := $(parts:%=$(work)/%.compile) $(programs:%=$(work)/%.link)
$(commands): $$(if $$(call differs,$$@,$$(text)),FORCE)
	@$(call write,$@,$(text))

# A record is a program's entry in the manifest, with a tab between fields.
field = $1=$(strip $2)$(TAB)
record = $(call field,program,$(patsubst $(BUILD)/%,%,$(out)/$*))$(call field,kind,$($*.kind))$\
    $(call field,for,$(BACKEND))$(call field,compiler,$(compiler))$\
    $(call field,cflags,$(user_cflags))$(call field,ldflags,$(user_ldflags) $(user_ldlibs))$\
    $(call field,commit,$(commit))$($*.fields)
$(programs:%=program/%): program/%: $$(if $$($$*.optional),attempt,$(out))/%
	$(if $(call differs,$(work)/$*.record,$(record)),@$(call write,$(work)/$*.record,$(record)))

$(programs:%=attempt/%): attempt/%: $$($$*.optional)
	+@$(call attempt,$(work)/$*.errors) -f mk/build/backend.mk $(out)/$* $(if $(DRY_RUN),,>/dev/null)
.PHONY: $(programs:%=program/%) $(programs:%=attempt/%)
