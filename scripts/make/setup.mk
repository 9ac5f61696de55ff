# A fragment that needs a Debian package adds it to SETUP_PACKAGES, or to LINT_PACKAGES.

SETUP_PACKAGES += gcc g++ libc6-dev pkg-config lua5.4 liblua5.4-dev lua-argparse lua-dkjson \
                  lua-unit lua-filesystem

.PHONY: setup
setup: ## Install the system packages that are missing
	@sh scripts/setup.sh $(sort $(SETUP_PACKAGES))
