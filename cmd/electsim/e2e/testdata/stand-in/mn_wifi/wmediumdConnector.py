interference = "interference"
