package prfruntime.v1;

import prfruntime.contract.Part;

/**
 * Holds the runtime's parts as string constants, since a class loader may serve no resources. The build
 * appends each part's code to its name, and prfinstrument cuts it off again where an output does not need it.
 */
abstract class PackedParts {
    private PackedParts() {}

    static String codeOf(String part) {
        String packed = part.equals(Part.CORE)    ? Part.CORE + ":"
                        : part.equals(Part.LAYER) ? Part.LAYER + ":"
                        : part.equals(Part.LOCK)  ? Part.LOCK + ":"
                                                  : Part.PATCH + ":";
        if (packed.length() == part.length() + 1) {
            throw new IllegalStateException("this copy of the runtime lacks the part");
        }
        return packed.substring(part.length() + 1);
    }
}
