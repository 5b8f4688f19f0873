# The rules behind every lesson directory. Its Makefile sets these, then includes this file:
#
#   ROOT         the relative path to the top of the project
#   LESSONS      the names in course order; each is NAME.c, NAME.cu or NAME/main.{c,cu}
#   EXAMPLE      a first program that uses nothing of ours, and takes no options
#   THRUST       those .cu lessons that are pure Thrust, which a CPU runs through OpenMP
#   COUNTED      those CUDA lessons that show the simulator's counts on a CPU
#   NAME_USES    optional libraries and features, by their names in scripts/probe
#   NAME_FLAGS   further flags, for every compiler; NAME_NVCCFLAGS, for nvcc alone
#   NAME_PTXFLAGS  further flags for simcc, where it builds the lesson through nvcc's PTX
#   NAME_SANITIZERS  the tools of compute-sanitizer that can run it, if not both
#   NAME_PROFILEFLAGS, NAME_PROFILE_ARGS  for scripts/profile and the lesson, in `profile-NAME`
#   OWN_RUN      set when the directory has a `run` rule of its own

include $(ROOT)/common/config.mk

quote = '$(subst ','\'',$1)'
source = $(firstword $(wildcard $1.c $1.cu $1/main.c $1/main.cu))
probe = $(shell CC='$(CC)' CXX='$(CXX)' NVCC='$(NVCC)' PYTHON='$(PYTHON)' \
                THRUST_DIR='$(THRUST_DIR)' sh $(ROOT)/scripts/probe $1)

PROGRAMS := $(EXAMPLE) $(LESSONS)
RECORDED := $(filter $(LESSONS),$(patsubst recorded/%.json,%,$(wildcard recorded/*.json)))

# Each configuration has a folder of its own, so switching back costs nothing.
CONFIG := $(CC) $(CXX) $(NVCC) $(CFLAGS) $(CXXFLAGS) $(NVCCFLAGS) $(WERROR)
CONFIG_SUM := $(firstword $(shell echo $(call quote,$(CONFIG)) | cksum))
BUILD := build/$(if $(CHECK),check,$(or $(GPU_ARCH),cpu))-$(CONFIG_SUM)

WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
NVCC_WARNINGS := -Xcompiler -Wall,-Wextra $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror)
NVCC_ARCH = $(call probe,$(if $(filter sm_%,$(GPU_ARCH)),recipe gpu $(GPU_ARCH),all-major))
HOST_OPENMP := $(if $(CHECK),checked-openmp,openmp)

# With no GPU, a table also shows the times that scripts/record took on a GPU.
recorded_flags = $(if $(filter $1,$(RECORDED)),-I$(BUILD)/$1.recorded)
recorded_rows = $(if $(findstring $(BUILD)/$1.recorded,$(call command,$1)), \
    $(PYTHON) $(ROOT)/scripts/threadlab/recordings.py recorded/$1.json $(call source,$1) \
    $(BUILD)/$1.recorded/recorded_rows.h &&)

# A size that is too large to count is run again without, by that script.
COUNTING := --count '-DLAB_RUN_UNCOUNTED="../../$(ROOT)/scripts/run-uncounted"'

# One command for each kind of lesson. $1 is the lesson's name.
command_c = $(CC) -std=c11 $(CFLAGS) $(WARNINGS) $(call source,$1) \
    $(call probe,flags c $(HOST_OPENMP) $($1_USES)) -lm
command_gpu = $(NVCC) -std=c++17 $(NVCCFLAGS) $(NVCC_ARCH) -lineinfo $(NVCC_WARNINGS) \
    $(call source,$1) $($1_NVCCFLAGS) $(call probe,flags gpu $($1_USES))
command_sim = $(ROOT)/scripts/simcc -std=c++17 $(CXXFLAGS) $(addprefix -Xcompiler ,$(WARNINGS)) \
    $(if $(CHECK),--check,$(if $(filter $1,$(COUNTED)),$(COUNTING))) $(call source,$1) \
    $(call recorded_flags,$1) $(call with_front_end,$1,$(call probe,flags sim $($1_USES)))
with_front_end = $(if $(filter --front-end=%,$2),$($1_PTXFLAGS),--front-end=source -U__CUDA_ARCH__) $2
command_thrust = $(call thrust_on_cpu,$1,$(call probe,thrust))
thrust_on_cpu = $(if $2,$(CXX) $(call probe,recipe thrust) $(CXXFLAGS) $(WARNINGS) \
    $(call source,$1) $(call recorded_flags,$1) -isystem $2 \
    $(call probe,flags c++ $(HOST_OPENMP) $($1_USES)), \
    $(CC) '-DLESSON="$(DIRECTORY)/$1"' $(ROOT)/common/harness/unavailable.c -lm)

# Without nvcc there are no times, and the counts are taken at the small size.
profile_sim = $(call profile_with,$1,$(call probe,flags sim fetched_nvcc \
    $(filter-out nvcc fetched_nvcc openblas,$($1_USES))))
profile_with = $(ROOT)/scripts/profile --kernel-name '^(?!device_(fill|compare)|.*_fill$$)' \
    $(PROFILEFLAGS) -std=c++17 $(CXXFLAGS) $(call source,$1) $($1_FLAGS) $2 \
    $(if $(filter --front-end=nvcc,$2),-DHAVE_PROFILER $($1_NVCCFLAGS) $($1_PROFILEFLAGS) -- \
        $($1_PROFILE_ARGS),-U__CUDA_ARCH__ --) $(ARGS) || \
    { status=$$?; [ $$status = 77 ] || exit $$status; }

kind = $(if $(filter %.c,$(call source,$1)),c,$(call kind_of_cu,$1))
kind_of_cu = $(if $(GPU_ARCH),gpu,$(if $(filter $1,$(THRUST)),thrust,sim))
command = $(strip $(call command_$(call kind,$1),$1) $($1_FLAGS) \
    -MMD -MP -MF $(BUILD)/$1.d -MT $(BUILD)/$1 -o $(BUILD)/$1)
DIRECTORY = $(shell top=$$(cd $(ROOT) && pwd -P); pwd -P | cut -b "$$(echo "$$top/" | wc -c | tr -d ' ')-")

.PHONY: all run list paths clean FORCE $(PROGRAMS)
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(PROGRAMS)

$(PROGRAMS): %: $(BUILD)/%
	@mkdir -p bin; [ "$$(readlink bin/$@)" = ../$< ] || ln -sf ../$< bin/$@ || [ -x bin/$@ ]

# NAME.cmd holds the command, and is rewritten only when that changes: a new flag or a newly
# installed library then rebuilds the lesson.
$(PROGRAMS:%=$(BUILD)/%.cmd): $(BUILD)/%.cmd: FORCE
	@mkdir -p $(BUILD); line=$(call quote,$(call command,$*)); \
	[ "$$(cat $@ 2>/dev/null)" = "$$line" ] || printf '%s\n' "$$line" > $@

# The old program goes first: after a failed build, make must not take it for up to date.
$(PROGRAMS:%=$(BUILD)/%): $(BUILD)/%: $(BUILD)/%.cmd | $(if $(filter all-major,$(GPU_ARCH)),no-device)
	@$(if $(V),cat $<,echo "  build $(DIRECTORY)/$*") >&2
	@rm -f $@; $(call recorded_rows,$*) sh $<

$(RECORDED:%=$(BUILD)/%): $(BUILD)/%: recorded/%.json

.PHONY: no-device
no-device:
	@echo "No GPU found: building CUDA for every major architecture. ARCH=sm_NN is faster." >&2

-include $(wildcard $(BUILD)/*.d)

# Status 77 is a skip, which the lesson has explained.
run-%: %
	@bin/$* $(ARGS) || { status=$$?; [ $$status = 77 ] || exit $$status; }

ifndef OWN_RUN
run: $(LESSONS)
	@failed=; for name in $(LESSONS); do \
	    bin/$$name $(ARGS) || [ $$? = 77 ] || failed="$$failed $$name"; echo; done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }
endif

ifeq ($(BACKEND),gpu)
sanitize-%: %
	for tool in $(or $($*_SANITIZERS),memcheck racecheck); do \
	    compute-sanitizer --tool $$tool --error-exitcode 66 bin/$* --reps 1 $(ARGS) || exit; done
profile-%: %
	ncu --clock-control none $(NCUFLAGS) bin/$* --reps 1 $(ARGS)
else
sanitize-%:
	@$(MAKE) --no-print-directory CHECK=1 run-$*
profile-%:
	@$(if $(filter sim,$(call kind,$*)),$(call profile_sim,$*), \
	    $(MAKE) --no-print-directory CHECK=1 run-$*)
endif

list:
	@printf '%s\n' $(LESSONS)

# For scripts: each lesson's name, kind, source and program in this configuration.
LISTED = $(LESSONS)
paths:
	@printf '%s %s %s %s\n' $(foreach name,$(LISTED), \
	    $(name) $(call kind,$(name)) $(call source,$(name)) $(BUILD)/$(name))

clean:
	rm -rf build bin
