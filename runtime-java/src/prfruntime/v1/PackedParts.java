package prfruntime.v1;

import prfruntime.contract.Part;

/**
 * Holds the runtime's parts as string constants, since a class loader may serve no resources. The build
 * appends each part's code to its name, and prfinstrument cuts it off again where an output does not need it.
 */
abstract class PackedParts {
    private PackedParts() {}

    static String codeOf(String part) {
        for (String packed :
             new String[] {Part.CORE + ":", Part.LAYER + ":", Part.LOCK + ":", Part.PATCH + ":"}) {
            if (packed.startsWith(part) && packed.length() > part.length() + 1) {
                return packed.substring(part.length() + 1);
            }
        }
        throw new IllegalStateException("this copy of the runtime lacks the part");
    }
}
