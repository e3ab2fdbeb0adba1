$(call optional,HAVE_EXPAT,expat.h,XML_ParserCreate,-lexpat)
