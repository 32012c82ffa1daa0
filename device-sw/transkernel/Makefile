# `make` builds an image for each program and mode. Its parts are `translator`, `programs` and `runner`.
# BUILD names the output folder.
BUILD ?= build
PYTHON ?= python3
CLANG_TIDY ?= clang-tidy

ifndef M3_CC
ifndef TOOLCHAIN
TOOLCHAIN := $(shell $(PYTHON) -m boardyard.building cortex-m)
endif
ifeq ($(TOOLCHAIN),)
$(error There is no toolchain. Run `make setup` at the top of the checkout, and activate .venv)
endif
M3_CC := "$(TOOLCHAIN)/cc"
ZIG := "$(TOOLCHAIN)/zig"
endif

PROBE := ../probe
BOARD := $(PROBE)/bare/mps2-an385
LANGUAGE := -std=c23 -Wall -Wextra -Wconversion -Wshadow
BARE := -g0 -ffreestanding -fno-stack-protector -fno-unwind-tables -fno-asynchronous-unwind-tables \
	-ffunction-sections -fdata-sections
TRANSLATOR_INCLUDES := -Iinclude -Itranslator
FIRMWARE_INCLUDES := $(TRANSLATOR_INCLUDES) -I$(PROBE)/include -I$(BOARD)
# Seconds of the board's time. Without more passes, a run would be over before anyone could watch it.
SOAK ?= 20
OPTIMISE ?= -O2

TRANSLATOR := $(sort $(shell find translator -name '*.c'))
FIRMWARE := $(wildcard firmware/*.c)
RUNTIME := $(wildcard programs/runtime/*.c)
PROGRAMS := $(basename $(notdir $(wildcard programs/*.c)))
MODES := baseline registers full

TRANSLATOR_OBJECTS := $(TRANSLATOR:%.c=$(BUILD)/objects/%.o)
FIRMWARE_OBJECTS := $(FIRMWARE:%.c=$(BUILD)/objects/%.o)
PROBE_OBJECTS := $(addprefix $(BUILD)/objects/probe/,firmware.o line.o mps2-an385/board.o)
RUNTIME_OBJECTS := $(RUNTIME:%.c=$(BUILD)/objects/%.o)
GUESTS := $(PROGRAMS:%=$(BUILD)/programs/%.elf)

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all translator programs runner emulated lint clean
ifeq ($(filter-out cortex-m,$(ARCHITECTURE)),)
all: $(PROGRAMS:%=$(BUILD)/images/%-full.elf)
else
all: $(BUILD)/what-if
endif
translator: $(BUILD)/libtranskernel.a
programs: $(GUESTS)
runner: $(BUILD)/runner.elf
emulated: $(BUILD)/emulated.elf

# The translator, for the Cortex-M3.

$(TRANSLATOR_OBJECTS): $(BUILD)/objects/%.o: %.c $(shell find include translator -type f ! -name '*.c')
	@mkdir -p $(@D)
	$(M3_CC) $(LANGUAGE) -Werror $(BARE) $(OPTIMISE) $(TRANSLATOR_INCLUDES) -c $< -o $@

$(BUILD)/libtranskernel.a: $(TRANSLATOR_OBJECTS)
	@rm -f $@
	$(ZIG) ar qcs $@ $^

# The guests, for a Cortex-A9 as in the paper. `transkernel cc` uses the same file of flags.

A32_CC = $(ZIG) cc $(shell cat programs/runtime/flags) -Iprograms/runtime

$(RUNTIME_OBJECTS): A32_CC += -fno-builtin
$(BUILD)/objects/programs/%.o: programs/%.c $(wildcard programs/runtime/*.h) programs/runtime/flags
	@mkdir -p $(@D)
	$(A32_CC) $(LANGUAGE) -Werror -c $< -o $@

$(BUILD)/libguest.a: $(RUNTIME_OBJECTS)
	@rm -f $@
	$(ZIG) ar qcs $@ $^

$(GUESTS): $(BUILD)/programs/%.elf: $(BUILD)/objects/programs/%.o $(RUNTIME_OBJECTS) programs/runtime/link.ld
	@mkdir -p $(@D)
	$(ZIG) ld.lld --gc-sections -T programs/runtime/link.ld $(filter %.o,$^) -o $@

# The firmware. An image is the runner, a guest, a mode, and what a native run of that guest gave.

$(FIRMWARE_OBJECTS): $(BUILD)/objects/%.o: %.c $(wildcard include/*.h firmware/*.h translator/rules/rules.h)
	@mkdir -p $(@D)
	$(M3_CC) $(LANGUAGE) -Werror $(BARE) -O2 $(FIRMWARE_INCLUDES) -c $< -o $@

$(PROBE_OBJECTS): $(BUILD)/objects/probe/%.o: $(PROBE)/bare/%.c
	@mkdir -p $(@D)
	$(M3_CC) $(LANGUAGE) $(BARE) -Os $(FIRMWARE_INCLUDES) -c $< -o $@

$(BUILD)/objects/translator.o: $(TRANSLATOR_OBJECTS) firmware/translator.ld
	$(ZIG) ld.lld -r -T firmware/translator.ld $(filter %.o,$^) -o $@

$(BUILD)/runner.elf: $(FIRMWARE_OBJECTS) $(PROBE_OBJECTS) $(BUILD)/objects/translator.o
	$(M3_CC) -g -T $(BOARD)/link.ld $^ -o $@

$(foreach mode,$(MODES),$(BUILD)/images/%-$(mode).elf): $(BUILD)/programs/%.elf $(BUILD)/runner.elf
	@mkdir -p $(@D)
	PYTHONPATH=tool $(PYTHON) -m transkernel pack $< --runner $(BUILD)/runner.elf --soak $(SOAK) \
	    -o '$(BUILD)/images/$*-{mode}.elf'

# The power model, for a Linux board. The lab sets ARCHITECTURE and CC.

$(BUILD)/what-if: $(wildcard what-if/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -Werror -D_GNU_SOURCE -g0 -s $(filter %.c,$^) -lprobe -o $@

# The translator for Unicorn. The tool reads the layout of its structures from the entry's debugging information.

$(BUILD)/objects/emulated/entry.o: emulated/entry.c $(wildcard include/*.h) translator/rules/rules.h
	@mkdir -p $(@D)
	$(M3_CC) $(LANGUAGE) -Werror $(BARE) -O2 -g -Xclang -debug-info-kind=unused-types $(TRANSLATOR_INCLUDES) -c $< -o $@

$(BUILD)/emulated.elf: $(BUILD)/objects/emulated/entry.o $(TRANSLATOR_OBJECTS) emulated/link.ld
	$(M3_CC) -g -T emulated/link.ld -Wl,--no-gc-sections $(filter %.o,$^) -o $@

# This code has assembly, and turns guests' addresses into pointers.
TIDY := $(CLANG_TIDY) --quiet --config-file=$(PROBE)/.clang-tidy --header-filter='transkernel/|^(translator|firmware)/' \
	--checks='-*-no-assembler,-*-no-int-to-ptr,-*.FixedAddressDereference,-*.ArrayBound'
M3_TARGET := $(LANGUAGE) --target=thumbv7m-none-eabi -ffreestanding

lint:
	$(TIDY) $(TRANSLATOR) -- $(M3_TARGET) $(TRANSLATOR_INCLUDES)
	$(TIDY) $(FIRMWARE) emulated/entry.c -- $(M3_TARGET) $(FIRMWARE_INCLUDES) -Itranslator
	$(TIDY) $(wildcard what-if/*.c) -- $(LANGUAGE) -D_GNU_SOURCE -I$(PROBE)/include

clean:
	rm -rf $(BUILD)
