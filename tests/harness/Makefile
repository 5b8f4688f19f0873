ROOT := ../..
LESSONS := probe spin

include $(ROOT)/common/rules.mk
