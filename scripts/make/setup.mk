# `make setup GOAL...` installs the Debian packages that those goals need. A fragment lists what a
# goal needs beyond plain `make` and the command in PACKAGES_FOR_goal.

BASE_PACKAGES := gcc libc6-dev binutils pkg-config lua5.4 liblua5.4-dev lua-argparse lua-lpeg

.PHONY: setup
setup: ## Install the missing system packages that the other goals on the line need
	@sh scripts/setup.sh $(sort $(BASE_PACKAGES) $(foreach goal,$(SETUP_GOALS),$(PACKAGES_FOR_$(goal))))

# $(call lacking,WHAT): the end of a recipe line that has not found an optional part.
lacking = { echo '$1 is missing: `make setup $@` installs it.' >&2; exit 1; }
