# The raw loops are in the baselines' worker, which has no backend.
ifeq ($(BACKEND),)
$(call optional,HAVE_FIBER,boost/version.hpp,jump_fcontext,-lboost_fiber -lboost_context)
$(call optional,HAVE_PCL,pcl.h,co_create,-lpcl)
$(call optional,HAVE_PTH,pth.h,pth_uctx_switch,-lpth)
$(call optional,HAVE_ST,st.h,st_init,-lst)
$(call optional,HAVE_LEAP,,leap,$(EXTRA)/impls/vendored/switch.S)
endif
