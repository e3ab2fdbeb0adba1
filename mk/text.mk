# Text that must reach the shell as it was typed.
hash := \#
# One shell word, whatever is in it.
quote = '$(subst ','\'',$1)'

# make expands the variables of its command line when it runs any program, so a file named
# a$(shell ...) would run a command. Only the toolchain's variables are meant to be expanded.
TOOLCHAIN := CC CFLAGS LDFLAGS LDLIBS AR
given := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
$(foreach name,$(filter-out $(TOOLCHAIN),$(given)) BUILD EXTRA,\
    $(eval override export $(name) := $$(value $(name))))

TAB := $(subst x,,x	x)
# Under -n, -q or -t, make still runs the lines that start sub-makes, so those must write nothing.
DRY_RUN := $(strip $(foreach letter,n q t,$(findstring $(letter),$(firstword -$(MAKEFLAGS)))))
